## format: lay out all C, Lua and TypeScript sources in the project's style
source tools/packages.sh
source tools/sources.sh
source tools/web/site.sh

install_packages lint
install_lua_tools
c_files | xargs clang-format -i
lua_files | xargs "$(lua_program)" tools/stylua.lua
run_npm_script format
