"""The protocol of Van Calster et al.: four types of tumour."""
