"""Steps 2 and 3: preparing the log, and choosing the model that predicts it best."""
