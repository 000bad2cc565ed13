"""What has changed since the earlier audit?"""
