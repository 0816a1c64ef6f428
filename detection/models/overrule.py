"""People's decisions on alarms that were set aside."""
