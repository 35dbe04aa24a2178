"""What the reporters that are written in Python share. Each language's own folder has a link to it."""
