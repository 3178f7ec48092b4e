"""How often each method gets every object right."""
