"""The methods of Choi and Yao's survey: arrays in, arrays out. Equation numbers are the survey's.

`names` lists every method. Training may use scikit-learn; what it returns, in `fitted`, is plain data that never does.
"""
