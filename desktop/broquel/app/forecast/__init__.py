"""Running forecasts: at once, in a background process, or over several."""
