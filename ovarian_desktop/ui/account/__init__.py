"""Who is signed in to the clinic record, and the dialogs that lead there."""
