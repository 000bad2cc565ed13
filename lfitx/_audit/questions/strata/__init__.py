"""Do the groups fare alike within each stratum, such as a job, and over the strata pooled?"""
