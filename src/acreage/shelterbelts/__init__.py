"""From tree cover to measured belts."""
