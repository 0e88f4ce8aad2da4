"""Getting the course running on a computer.

A *kernel* is the Python process that runs a notebook's cells. A *finding* is the result of one of
the doctor's checks.

`init` makes a workspace, with the README files in `starter`. `lab` opens it in JupyterLab, or
`export` writes its notebooks for a hosted service instead. If something fails, `doctor` says why.
`kernel` starts kernels for `lab`, `doctor` and the report.
"""
