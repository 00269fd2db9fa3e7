"""What the front ends call: one function for each thing a user can ask for."""
