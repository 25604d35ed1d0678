"""What a joint model's files hold, and its report."""
