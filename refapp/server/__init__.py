"""What stands between the network and the Flask application: the process, its checks and its headers."""
