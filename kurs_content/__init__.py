"""The course: one folder for each lesson and sheet. course.toml lists those in use."""
