%% Learning curves of a polynomial on made-up points
rand('state', 5);
x = 4 * rand(33, 1) - 2;
y = x .^ 2 + x + rand(33, 1);
powers = polyFeatures(x, 8);
X = [ones(33, 1), (powers - mean(powers)) ./ std(powers)];
[error_train, error_val] = learningCurve(X(1:12, :), y(1:12), X(13:end, :), y(13:end), 1);
fprintf('%2d %f %f\n', [1:12; error_train'; error_val']);
plot(1:12, error_train, 1:12, error_val); legend('Train', 'Validation');

%% Choosing lambda
[lambdas, error_train, error_val] = validationCurve(X(1:12, :), y(1:12), X(13:end, :), y(13:end));
fprintf('%f %f %f\n', [lambdas, error_train, error_val]');
