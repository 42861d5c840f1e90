"""What translated rules call, and the solvers that call them. One compiled solver serves all rules."""
