"""Every page, from every interface, is decoded and assessed here: in a warm process that may die."""
