"""What `settings.configure` plugs into nbgrader's steps, from handing out to grades.csv."""
