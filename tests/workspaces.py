"""What tests need to make a workspace by hand."""

# Workspaces on users' disks have this file, so its name must never change.
MARKER = "manasci-workspace.json"
