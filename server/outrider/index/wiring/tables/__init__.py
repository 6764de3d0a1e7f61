"""Tables: what is common to SQL and to all ORMs. Each ORM is described in `frameworks/`."""
