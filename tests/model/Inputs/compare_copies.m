function compare_copies(copy)
% Runs threshold.m and generated.m from the folder `original`, and from another.
[mask, results] = run_in('original');
[copied_mask, copied_results] = run_in(copy);
printf('masks are equal: %d, and have set and clear pixels: %d\n', isequal(mask, copied_mask), ...
       any(mask(:)) && ~all(mask(:)));
differing = find(~all(cellfun(@isequaln, results, copied_results), 2));
printf('generated functions that differ: %d\n', numel(differing));
printf('f%d ', differing);
end

function [mask, results] = run_in(folder)
addpath(folder);
clear threshold generated;
[x, y, plane] = meshgrid(1:24, 1:16, 1:3);
mask = threshold(uint8(mod(x .* y .* (1 + plane .* (x > 16)), 251)));
functions = generated();
inputs = {ones(4, 5), ones(3, 3), ones(1, 4), ones(2, 1), ones(3, 2, 2), ones(0, 3), []};
results = cell(numel(functions), numel(inputs));
for f = 1:numel(functions)
    for i = 1:numel(inputs)
        try
            results{f, i} = functions{f}(inputs{i});
        catch
            results{f, i} = 'error';
        end
    end
end
rmpath(folder);
end
