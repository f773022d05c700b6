"""One module for each agent that runs hooks. It knows the form in which that agent expects an answer."""
