-- What the user has chosen to see. The panels, the menu and the keys all read and set it.
return {
  gallery = false,
  help = false,
  more = false, -- what the menu has no room for
  zen = false,
  full_screen = false,
  quit = false,
  open = { about = true, controls = true, plots = true }, ---@type table<string, boolean> panels, by id
  front = "about", -- the panel to show, where there is room for only one
  reveal = nil, ---@type string? a panel to scroll into view
  overlays = { cells = false, trails = false },
  tool = nil, ---@type string? nil looks around and inspects
  tool_choices = {}, ---@type table<string, string>
  following = false,
  costs = { world = 0, interface = 0, screen = 0 }, -- recent seconds for a frame
}
