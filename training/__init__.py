"""Scripts that train the weights which ship with the local judge."""
