/* Calls the main method of an image that was built as a shared library. */
int run_main(int argc, char **argv);

int main(int argc, char **argv) { return run_main(argc, argv); }
