"""What alarms and topics share once they are events: their ids, posts and places."""
