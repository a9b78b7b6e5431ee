/** The daemon's own page: the element, filling the window. */

import "../src/embed";
