"""Pure computation on pages and claims. Nothing here touches the network, Redis or the database."""
