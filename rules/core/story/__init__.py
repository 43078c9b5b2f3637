"""What a campaign keeps so that its story can be told."""
