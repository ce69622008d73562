"""The default kind of model, which judges a page by its wording."""
