// Built once for each framework, whose classes do not exist until it is opened.
extern "C" void standInLoadFramework(const char *name);

[[gnu::constructor]] static void load() { standInLoadFramework(FRAMEWORK); }
