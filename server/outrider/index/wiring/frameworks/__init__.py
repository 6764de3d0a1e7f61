"""What is known of each framework. Every `Framework` that a module here holds is used."""
