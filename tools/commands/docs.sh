## docs: make docs/api.md from the annotations
source tools/packages.sh

install_packages docs
page=$("$(lua_program)" tools/api_reference.lua scripts/annotations/*.lua)
echo "$page" >docs/api.md
