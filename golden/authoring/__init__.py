"""Ways to get expected values and goldens. None makes an output or a model's answer the truth unnoticed."""
