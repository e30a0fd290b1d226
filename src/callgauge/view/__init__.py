"""The web app in which a team opens any call, corrects the findings and watches the trend."""
