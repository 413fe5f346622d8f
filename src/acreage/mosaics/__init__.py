"""High-resolution mosaics, from Gaofen deliveries and from ready images."""
