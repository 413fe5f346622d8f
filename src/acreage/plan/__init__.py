"""From a config to the settings of each step."""
