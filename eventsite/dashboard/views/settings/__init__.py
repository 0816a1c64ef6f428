"""The pages with which an admin runs the installation."""
