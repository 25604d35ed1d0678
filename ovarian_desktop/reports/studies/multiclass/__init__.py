"""The report on the protocol of Van Calster et al."""
