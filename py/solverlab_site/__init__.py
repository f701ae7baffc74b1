"""The site builder and the local server. Nothing here is shipped to the browser."""
