// All that `npm start` and `npm test` need: the build, and then the system's libraries.
import "./build.js";
import { installSystemLibraries } from "./setup/system-libraries.js";

installSystemLibraries();
