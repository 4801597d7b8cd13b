function poisoned = nullcopy(array)
% Stands in for the generator's: every element becomes what it was not.
poisoned = array;
if islogical(array)
    poisoned(:) = ~array;
else
    poisoned(:) = 77;
end
end
