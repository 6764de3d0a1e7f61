"""What is known of each framework. `write_catalogue.py` lists each `Framework` held here."""
