"""`adjutant doctor`: the checks that only a host can make, on their own machine and against Discord."""
