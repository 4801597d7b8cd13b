function final_binary = threshold(rgb) %#codegen
%THRESHOLD The lane model's mask of the pixels that may be lane markings.
%   RGB is an H-by-W-by-3 uint8 frame. A pixel is set if it has a strong gradient
%   in both x and y, or a moderate one at a lane's angle, or a saturated colour.

coder.gpu.kernelfun;
[H, W, ~] = size(rgb);

gray = zeros(H, W, 'single');
sobelX = zeros(H, W, 'single');
sobelY = zeros(H, W, 'single');
gradMag_sq = zeros(H, W, 'single');
dirAngle = zeros(H, W, 'double');
x_binary = false(H, W);
y_binary = false(H, W);
mag_binary = false(H, W);
dir_binary = false(H, W);
s_binary = false(H, W);
v_binary = false(H, W);
color_binary = false(H, W);
final_binary = false(H, W);

for x = 1:W
    for y = 1:H
        gray(y, x) = round(0.299 * single(rgb(y, x, 1)) + 0.587 * single(rgb(y, x, 2)) + ...
                           0.114 * single(rgb(y, x, 3)));
    end
end

% Sobel's 3-by-3 gradients
for x = 1:W
    for y = 1:H
        up = mirrored(y - 1, H);
        down = mirrored(y + 1, H);
        left = mirrored(x - 1, W);
        right = mirrored(x + 1, W);
        sobelX(y, x) = gray(up, right) + 2 * gray(y, right) + gray(down, right) - ...
                       gray(up, left) - 2 * gray(y, left) - gray(down, left);
        sobelY(y, x) = gray(down, left) + 2 * gray(down, x) + gray(down, right) - ...
                       gray(up, left) - 2 * gray(up, x) - gray(up, right);
        gradMag_sq(y, x) = sobelX(y, x) ^ 2 + sobelY(y, x) ^ 2;
        dirAngle(y, x) = atan2(double(abs(sobelY(y, x))), double(abs(sobelX(y, x))));
    end
end

maxX = max(abs(sobelX(:)));
maxY = max(abs(sobelY(:)));
maxMag = sqrt(max(gradMag_sq(:)));
for i = 1:H * W
    x_binary(i) = is_scaled_within(abs(sobelX(i)), maxX, 12, 255);
    y_binary(i) = is_scaled_within(abs(sobelY(i)), maxY, 25, 255);
    mag_binary(i) = is_scaled_within(sqrt(gradMag_sq(i)), maxMag, 30, 100);
    dir_binary(i) = dirAngle(i) >= 0.7 && dirAngle(i) <= 1.3;
end

% HLS saturation and HSV value
for x = 1:W
    for y = 1:H
        hi = single(max(rgb(y, x, :)));
        lo = single(min(rgb(y, x, :)));
        if hi == lo
            s_binary(y, x) = false;
        else
            s_binary(y, x) = round(255 * (hi - lo) / (255 - abs(hi + lo - 255))) >= 100;
        end
        v_binary(y, x) = hi >= 50;
    end
end

color_binary(:) = s_binary & v_binary;
final_binary(:) = (x_binary & y_binary) | (mag_binary & dir_binary) | color_binary;
end

function at = mirrored(at, last)
% Reflects a position at the border, without repeating the edge.
if at < 1
    at = 2;
elseif at > last
    at = last - 1;
end
end

function holds = is_scaled_within(value, largest, low, high)
scaled = floor(255 * value / largest);
holds = largest > 0 && scaled >= low && scaled <= high;
end
