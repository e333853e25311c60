/* Emscripten 3.1.6 calls an export named "main", but clang 16 gives main another name. */
int main(int count, char **words);
int web_main(int count, char **words);

__attribute__((export_name("main"))) int web_main(int count, char **words) { return main(count, words); }
