"""The whole report, as a folder that opens offline."""
