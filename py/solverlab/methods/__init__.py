"""The methods that students read: each is a short generator of steps."""
