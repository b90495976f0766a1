// Brings a checkout up to date, skipping what already is. It leaves the system alone, so `prepare` can run it.
import { buildAddon, bundle, installDependencies } from "./setup/build-steps.js";

installDependencies();
buildAddon();
bundle();
