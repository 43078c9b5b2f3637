"""After a mission: each pilot's pay, or the fate of one who was shot down."""
