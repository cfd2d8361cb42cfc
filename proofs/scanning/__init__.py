"""`scan`: checks the steps of a document with no set-up. Each part uses those above it.

skips, findings   what a scan reports
text              what the document says: its statements, and the facts in force at each
arithmetic        a formula as a statement about real numbers, and its values at sample points
deciding          one step's verdict, or the reason for skipping it
scanner           one document
run               files and folders; `run.scan(*paths)` is the way in
"""
